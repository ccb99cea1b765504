"""Figures, Voronoi cells, the animation and the playground."""
