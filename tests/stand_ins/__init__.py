"""Stand-ins for Slack and the model providers, on loopback. The benchmarks use them too."""
