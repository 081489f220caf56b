"""How matches begin: challenges, invitations, the queue, rematches and blocks."""
