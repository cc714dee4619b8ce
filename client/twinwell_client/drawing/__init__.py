"""From state to cells. Nothing here reads a key, a clock or the terminal.

`well` draws one well, `panel` adds what stands beside it, `layout` finds places for a round's wells
and `arena` puts them there, as parts of a scene. `effects`, `call_outs` and `shots` show what has
just happened. `theme` has every colour. The other screens are made of `page`, `lists`, `overlays`,
`chat` and `charts`.
"""
