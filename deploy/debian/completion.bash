# shellcheck shell=bash
eval "$(wardrobe completions bash)"
