"""Models behind one protocol. The SDKs are imported only when a model is first used."""
