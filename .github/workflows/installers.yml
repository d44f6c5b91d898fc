name: Installers

on:
  workflow_dispatch:
  push:
    tags: ["v*"]
  pull_request:
    paths: [".github/workflows/installers.yml", "packaging/**", "pyproject.toml", "constraints.txt"]

permissions:
  contents: read

concurrency:
  group: installers-${{ github.ref }}
  cancel-in-progress: true

jobs:
  installer:
    name: ${{ matrix.os }} ${{ matrix.variant }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 150
    strategy:
      fail-fast: false
      matrix:
        include:
          # A .deb needs a glibc no older than its builder's.
          - { os: ubuntu-22.04, variant: cpu }
          - { os: windows-2025, variant: cpu }
          # No runner has a GPU, so this variant's smoke test runs its models on the CPU.
          - { os: windows-2025, variant: nvidia }
          - { os: macos-15, variant: cpu }
    env:
      DAZI_MODELS: ${{ github.workspace }}/prepared-models
      PIP_NO_CACHE_DIR: "1"
      VARIANT: ${{ matrix.variant }}
    defaults:
      run:
        shell: bash

    steps:
      - name: Keep line endings as they are
        run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - uses: actions/cache@v5
        with:
          path: prepared-models
          key: >-
            models-${{ runner.os }}-${{ matrix.variant }}-${{
            hashFiles('models/dazi_models/*.*', 'models/dazi_models/weights/*.safetensors', 'constraints.txt') }}

      - name: Install the window's and the sound's libraries
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes dpkg-dev xvfb libportaudio2 libegl1 libgl1 libdbus-1-3 \
            libfontconfig1 libxkbcommon-x11-0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 \
            libxcb-shape0 libwayland-client0 libwayland-cursor0 libwayland-egl1
      - name: Install NSIS
        if: runner.os == 'Windows'
        run: |
          choco install nsis --yes --no-progress
          echo 'C:\Program Files (x86)\NSIS' >> "$GITHUB_PATH"

      - name: Build
        run: python packaging/build.py --variant "$VARIANT" --no-smoke-test
      - name: Test upgrades and refusals
        if: runner.os == 'Windows' && matrix.variant == 'cpu'
        run: |
          build/cpu/venv/Scripts/python -m pip install -c constraints.txt pytest pytest-qt pytest-timeout
          build/cpu/venv/Scripts/python -m pytest tests/test_installers.py
      - name: Leave nothing but the installer
        run: rm -rf build dist/Dazi dist/Dazi.app

      - name: Install, smoke-test and remove the .deb
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install --yes ./dist/*.deb
          QT_QPA_PLATFORM=xcb xvfb-run --auto-servernum python packaging/smoke.py /usr/bin/dazi
          sudo apt-get remove --yes dazi
          test ! -e /usr/lib/dazi
      - name: Install, smoke-test and remove the Windows program
        if: runner.os == 'Windows'
        shell: pwsh
        env:
          QT_QPA_PLATFORM: windows
        run: |
          $folder = "$env:LOCALAPPDATA\Programs\直播 Dazi"
          $setup = Start-Process (Get-Item dist\*.exe).FullName "/S /D=$folder" -Wait -PassThru
          if ($setup.ExitCode) { throw "Setup ended with $($setup.ExitCode)." }
          python packaging/smoke.py "$folder\dazi.exe"
          if ($LASTEXITCODE) { throw "The smoke test failed." }
          Start-Process "$folder\uninstall-dazi.exe" /S -Wait
          if (Test-Path $folder) { throw "Left behind: $(Get-ChildItem $folder -Recurse -Name)" }
      - name: Install and smoke-test the macOS app
        if: runner.os == 'macOS'
        env:
          QT_QPA_PLATFORM: cocoa
        run: |
          hdiutil attach dist/*.dmg -nobrowse -readonly -mountpoint "$RUNNER_TEMP/image"
          ditto "$RUNNER_TEMP/image/Dazi.app" /Applications/Dazi.app
          hdiutil detach "$RUNNER_TEMP/image" -force
          codesign --verify --deep --strict /Applications/Dazi.app
          python packaging/smoke.py /Applications/Dazi.app/Contents/MacOS/dazi

      - uses: actions/upload-artifact@v6
        with:
          name: dazi-${{ runner.os }}-${{ matrix.variant }}
          path: |
            dist/*.deb
            dist/*.exe
            dist/*.bin
            dist/*.dmg
          if-no-files-found: error
          compression-level: 0
          retention-days: 14
