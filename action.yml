name: roofline check
description: Fails when a CUDA kernel moves more bytes or gets slower than its baseline. Needs no GPU.
inputs:
  build-dir:
    description: The folder with compile_commands.json; empty for a project that has none
    default: build
  since:
    description: Only check what has changed since this git revision
    default: ""
  arguments:
    description: Further arguments for roofline check, separated by spaces
    default: ""
  sarif:
    description: A file to write SARIF to, for code scanning
    default: ""
  html:
    description: A file to write the page to
    default: ""
  bundle:
    description: The path or URL of a bundle. The default is that of the release that the action is from.
    default: ""
  roofline:
    description: An installed roofline, in the place of a bundle
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/integrations/github-action.sh"'
      env:
        BUILD_DIR: ${{ inputs.build-dir }}
        SINCE: ${{ inputs.since }}
        ARGUMENTS: ${{ inputs.arguments }}
        SARIF: ${{ inputs.sarif }}
        HTML: ${{ inputs.html }}
        BUNDLE: ${{ inputs.bundle }}
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
        ROOFLINE: ${{ inputs.roofline }}
