"""From files to pages, one way: read, plan, (compute,) render, link. No MkDocs here."""
