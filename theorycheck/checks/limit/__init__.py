"""`Limit`: a relation that should hold on the flow that a trainer follows as a parameter falls to 0."""
