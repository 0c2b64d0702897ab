"""Mutual information to third order, entropy, backbone segments and the choice of bins."""
