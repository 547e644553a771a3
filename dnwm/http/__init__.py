"""What applies to every request, whichever view it is for."""
