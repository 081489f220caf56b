"""Languages: the catalogues, and text that keeps users' words apart from ours."""
