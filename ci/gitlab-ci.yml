# A GitLab job for a GPU runner. Copy or include it, and keep in the repository: a waivers file
# (it may be empty), and a baseline, made on a good node with
#   cuconform run --out cuconform-reports
#   cuconform accept cuconform-reports --out cuconform-baseline
# The runner needs a driver, and the archive from ci/bundle at the path below. A Docker or
# Kubernetes runner with GPUs can take the image from ci/image instead: uncomment `image`.
cuconform:
  tags: [gpu]
  timeout: 20m
  # image: { name: "$CI_REGISTRY_IMAGE/cuconform:latest", entrypoint: [""] }
  variables:
    CUCONFORM_BUNDLE: /opt/cuconform.tar.gz
    CUCONFORM_BASELINE: cuconform-baseline
    CUCONFORM_WAIVERS: cuconform-waivers.toml
  script:
    - root=/opt # as in the image
    - if [ -e "$CUCONFORM_BUNDLE" ]; then root=$(mktemp -d); tar -C "$root" -xzf "$CUCONFORM_BUNDLE"; fi
    - test -d "$root/cuconform" || { echo "there is no bundle at $CUCONFORM_BUNDLE"; exit 3; }
    - >-
      "$root/cuconform/bin/cuconform" run --out cuconform-reports
      --baseline "$CUCONFORM_BASELINE" --waivers "$CUCONFORM_WAIVERS"
  artifacts:
    when: always
    expose_as: cuconform diff # a link on the merge request
    paths:
      - cuconform-reports/diff.html
      - cuconform-reports/
    reports:
      junit: cuconform-reports/*/*/junit.xml
