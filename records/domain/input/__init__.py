"""Reading what people type or send, and the shape of each request."""
