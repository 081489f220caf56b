"""The transactions that offer, accept and start matches, and that block players."""
