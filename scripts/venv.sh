# Sourced by the entry scripts, which set $root: fills .venv from requirements-dev.txt, and puts it on PATH.
wanted=$(cat "$root/requirements-dev.txt" "$root/scaffold/.didp/requirements.lock" | cksum)
if [ "$wanted" != "$(cat "$root/.venv/installed" 2>/dev/null)" ]; then
    echo "Installing the Python packages in .venv" >&2
    python3 -m venv --clear "$root/.venv"
    "$root/.venv/bin/python" -m pip install --quiet "$(grep '^uv==' "$root/requirements-dev.txt")"
    "$root/.venv/bin/uv" pip install --quiet \
        --python "$root/.venv/bin/python" -r "$root/requirements-dev.txt"
    echo "$wanted" >"$root/.venv/installed"
fi
PATH=$root/.venv/bin:$PATH
