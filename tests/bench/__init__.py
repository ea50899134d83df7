"""Benchmarks that compare bufd with mlir-opt."""
