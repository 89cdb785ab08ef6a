"""The learning loop: finalised charts and imported history become a candidate model, judged before it serves."""
