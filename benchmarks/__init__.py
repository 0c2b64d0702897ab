"""Timings beside peers, on generated inputs. Run them with scripts/benchmark."""
