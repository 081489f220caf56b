"""The transactions, queries and due work of tournaments."""
