"""Benchmarks. Each module with a `main()` is one: it prints its ratios, and returns whether they meet their targets."""
