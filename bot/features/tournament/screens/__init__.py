"""The texts, buttons and pictures of tournaments."""
