"""What earlier versions stored, which this one must still read and run."""
