"""What is worked out from a document: rates, checks, departures and cautions."""
