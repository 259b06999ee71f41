"""This package moves data in and out: other plugins' ratings, CSV, archives and backups."""
