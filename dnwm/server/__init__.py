"""Starting, watching and stopping the web server, the worker and the scheduler."""
