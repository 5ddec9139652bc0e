"""Checks of certificates and families, which import nothing from the searches that find them."""
