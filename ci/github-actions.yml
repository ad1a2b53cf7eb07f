# A GitHub Actions workflow for a GPU runner. Copy it to .github/workflows/, and keep in the
# repository: a waivers file (it may be empty), and a baseline, made on a good node with
#   cuconform run --out cuconform-reports
#   cuconform accept cuconform-reports --out cuconform-baseline
# The runner needs a driver, and the archive from ci/bundle at the path below. Or it needs Docker
# with NVIDIA's container toolkit, and the image from ci/image named below.
name: cuconform

on:
  workflow_dispatch:
  schedule:
    - cron: "17 3 * * *"

permissions:
  contents: read

env:
  CUCONFORM_BUNDLE: /opt/cuconform.tar.gz
  CUCONFORM_IMAGE: ""
  CUCONFORM_BASELINE: cuconform-baseline
  CUCONFORM_WAIVERS: cuconform-waivers.toml

jobs:
  qualify:
    runs-on: [self-hosted, linux] # add your GPU runners' label
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4

      - name: Run the bundle against the baseline
        if: ${{ env.CUCONFORM_IMAGE == '' }}
        run: |
          tar -C "$RUNNER_TEMP" -xzf "$CUCONFORM_BUNDLE"
          "$RUNNER_TEMP/cuconform/bin/cuconform" run --out cuconform-reports \
            --baseline "$CUCONFORM_BASELINE" --waivers "$CUCONFORM_WAIVERS"

      - name: Run the image against the baseline
        if: ${{ env.CUCONFORM_IMAGE != '' }}
        run: |
          docker run --rm --gpus all --read-only --user "$(id -u):$(id -g)" --volume "$PWD:/work" \
            "$CUCONFORM_IMAGE" run --out cuconform-reports \
            --baseline "$CUCONFORM_BASELINE" --waivers "$CUCONFORM_WAIVERS"

      - name: Write the job summary
        if: ${{ !cancelled() }}
        run: |
          shopt -s nullglob
          for page in cuconform-reports/diff.m[d] cuconform-reports/*/*/report.md; do
            sed '/^## In full/,$d' "$page" >>"$GITHUB_STEP_SUMMARY"
          done

      - name: Keep the reports and JUnit files
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: cuconform-reports
          path: cuconform-reports
