#!/bin/sh
# Takes the README's picture of the demo. It needs tmux and rsvg-convert.
set -eu
scratch=$(mktemp -d)
screen() { tmux -S "$scratch/tmux" -f /dev/null -u "$@"; }
trap 'screen kill-server; rm -rf "$scratch"' EXIT

screen new-session -d -x 140 -y 24 "env COLORTERM=truecolor XDG_CONFIG_HOME=$scratch XDG_STATE_HOME=$scratch ./unsnarl --demo"
sleep 6
screen send-keys 5 / lab-alb Enter
sleep 2

# freeze does not know the codes for the default colours, so they are spelled out.
esc=$(printf '\033')
screen capture-pane -e -p | sed "s/$esc\[39m/$esc[38;5;252m/g; s/$esc\[49m/$esc[0m/g" |
  go run github.com/charmbracelet/freeze@v0.2.2 -l ansi --window --font.family 'DejaVu Sans Mono' -o "$scratch/demo.svg"
rsvg-convert --zoom 1.5 -o docs/demo.png "$scratch/demo.svg"
