"""Classes made of others: pools, unions and intersections, trees and networks."""
