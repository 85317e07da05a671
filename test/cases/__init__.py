"""Small graphs whose right results are known, each a kind of fault to guard against."""
