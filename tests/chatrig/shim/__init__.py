"""On the PYTHONPATH of a bot under test, where it points the libraries at the stand-ins."""
