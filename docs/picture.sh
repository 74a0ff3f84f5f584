#!/bin/sh
# Takes the README's picture of the demo. It needs tmux and rsvg-convert.
set -eu
scratch=$(mktemp -d)
screen() { tmux -S "$scratch/tmux" -f /dev/null -u "$@"; }
trap 'screen kill-server; rm -rf "$scratch"' EXIT

screen new-session -d -x 132 -y 30 "env COLORTERM=truecolor XDG_CONFIG_HOME=$scratch XDG_STATE_HOME=$scratch ./unsnarl --demo"
sleep 3
for key in / l a b - a l b Enter; do
  screen send-keys "$key"
  sleep 0.2
done
screen capture-pane -e -p |
  go run github.com/charmbracelet/freeze@v0.2.2 -l ansi --window --font.family 'DejaVu Sans Mono' -o "$scratch/demo.svg"
rsvg-convert --zoom 1.5 -o docs/demo.png "$scratch/demo.svg"
