"""The teaching curve. `filling` walks a `course` along the `ramp`, and chooses among the `offers`.

`openings` are the short first levels. `rule_pace` spreads out the rules that `rule_use` finds a level
to call on, and `lessons` names on each level what it brings in.
"""
