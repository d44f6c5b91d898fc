Unicode true
SetCompressor lzma
RequestExecutionLevel user
AllowSkipFiles off

!include FileFunc.nsh
!include LogicLib.nsh
; Written by installer.py: the version, and the macros UNPACK, EACH_FILE, EACH_FOLDER and EACH_PART.
!include "${CONTENTS}"
