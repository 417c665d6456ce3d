"""Acting on a screen: `Screen`, its safeguards and its trace, and an agent that stands on them."""
