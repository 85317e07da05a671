"""What each row runs, one module for each family of ops."""
