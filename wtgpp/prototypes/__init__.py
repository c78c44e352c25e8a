"""Clustering into a fixed number of classes, each described by a prototype."""
