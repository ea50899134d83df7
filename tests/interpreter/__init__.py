"""Tests of core/interpreter."""
