"""Pages of real applications, whose routes say what kind each page is."""
