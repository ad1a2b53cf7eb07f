#!/bin/sh
# Runs cuconform in a pod. No file system is shared, so the reports leave through the pod's log.
mkdir out || exit 3
if [ -n "${WAIVERS:-}" ]; then
    printf '%s' "$WAIVERS" >waivers.toml
    set -- --waivers=waivers.toml "$@"
fi
cuconform run --out=out "$@" >out/run.log 2>&1
code=$?
tail -n 30 out/run.log

# A kubelet keeps 10 MiB of a log. A dictionary that holds a whole report makes the next one small.
echo "-----BEGIN REPORTS-----"
cd out && tar -c run.log ./*/*/report.json | xz --lzma2=preset=1,dict=32MiB | base64
echo "-----END REPORTS-----"
exit "$code"
