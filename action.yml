name: roofline check
description: Fails when a CUDA kernel moves more bytes or gets slower than its baseline. Needs no GPU.
inputs:
  build-dir:
    description: The folder with compile_commands.json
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
  roofline:
    description: An installed roofline. Without one it is built, which needs apt with LLVM 22.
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
        ROOFLINE: ${{ inputs.roofline }}
