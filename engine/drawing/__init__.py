"""From a tree to a Picture of plain shapes, and the one painter of those shapes."""
