# Add this to .gitlab-ci.yml. The job's image needs nvcc, CMake and roofline.
roofline:
  stage: test
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
  cache:
    key: roofline
    paths: [.roofline-cache]
    when: always
  script:
    - cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    - roofline check -p build --cache-dir .roofline-cache --since "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --format json > roofline.json
  after_script:
    - roofline report roofline.json
    - roofline report roofline.json --format html > roofline.html
  artifacts:
    when: always
    expose_as: roofline
    paths: [roofline.html]
