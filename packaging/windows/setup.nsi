; Installs for the present user. /S is silent and /D=FOLDER comes last. A refusal exits with 2.
!include common.nsh
!include MUI2.nsh
!include WinVer.nsh
!include x64.nsh

!define KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Dazi"
!define WINDOW "$INSTDIR\dazi-window.exe"
!define UNINSTALLER "uninstall-dazi.exe"
!define FIRST_BUILD_WITH_UTF8 18362

Name "Dazi"
Caption "Dazi ${VERSION} (${EDITION})"
BrandingText " "
ManifestDPIAware true
InstallDir "$LOCALAPPDATA\Programs\Dazi"
InstallDirRegKey HKCU "${KEY}" InstallLocation

!define MUI_ICON "${ICON}"
!define MUI_UNICON "${ICON}"
!define MUI_WELCOMEFINISHPAGE_BITMAP "${NSISDIR}\Contrib\Graphics\Wizard\nsis3-grey.bmp"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!define MUI_FINISHPAGE_RUN "${WINDOW}"
!insertmacro MUI_PAGE_FINISH
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(DataStays)"
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!include texts.nsh

!macro Refuse TEXT
  MessageBox MB_OK|MB_ICONSTOP "${TEXT}" /SD IDOK
  Abort "${TEXT}"
!macroend

; Dazi may be on air, so it is never ended from here. A running program cannot be opened for writing.
!macro WaitUntilClosed PROGRAM
  ${DoWhile} ${FileExists} "${PROGRAM}"
    ClearErrors
    FileOpen $0 "${PROGRAM}" a
    ${IfNot} ${Errors}
      FileClose $0
      ${Break}
    ${EndIf}
    MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(IsRunning)" /SD IDCANCEL IDRETRY +2
    Abort "$(IsRunning)"
  ${Loop}
!macroend

!macro WaitForDazi FOLDER
  !insertmacro WaitUntilClosed "${FOLDER}\dazi-window.exe"
  !insertmacro WaitUntilClosed "${FOLDER}\dazi.exe"
!macroend

!macro RunPart OPTIONS FAILURE PART
  StrCpy $R0 "${PART}"
  DetailPrint $R0
  ClearErrors
  ExecWait '"$EXEDIR\$R0" /S /BUILD=${BUILD} ${OPTIONS}' $0
  ${If} ${Errors}
  ${OrIf} $0 != 0
    !insertmacro Refuse "${FAILURE}"
  ${EndIf}
!macroend

!macro MustBeFree FILE
  StrCpy $R0 "${FILE}"
  Call MustBeFree
!macroend

Function MustBeFree
  ${If} ${FileExists} $R0
    !insertmacro Refuse "$(IsTaken)"
  ${EndIf}
FunctionEnd

; The Dazi in the folder $R1 goes by its own uninstaller, which alone knows its files.
Function RemoveOlder
  ${If} ${FileExists} "$R1\${UNINSTALLER}"
    !insertmacro WaitForDazi $R1
    ClearErrors
    ExecWait '"$R1\${UNINSTALLER}" /S /UPGRADE _?=$R1' $0
    ${If} ${Errors}
    ${OrIf} $0 != 0
      !insertmacro Refuse "$(OlderStays)"
    ${EndIf}
    Delete "$R1\${UNINSTALLER}"
    RMDir $R1
  ${EndIf}
FunctionEnd

Function .onInit
  ${IfNot} ${RunningX64}
  ${OrIfNot} ${AtLeastBuild} ${FIRST_BUILD_WITH_UTF8}
    !insertmacro Refuse "$(NeedsNewerWindows)"
  ${EndIf}
FunctionEnd

Section
  AddSize ${KILOBYTES_IN_PARTS}
  ; Whatever can be refused is refused while the older version still stands.
  !insertmacro EACH_PART `!insertmacro RunPart "/CHECK" "$(PartIsMissing)"`
  ${IfNot} ${FileExists} "$INSTDIR\${UNINSTALLER}"
    !insertmacro EACH_FILE "!insertmacro MustBeFree"
  ${EndIf}
  !insertmacro WaitForDazi $INSTDIR
  ReadRegStr $R2 HKCU "${KEY}" InstallLocation
  ${If} $R2 != ""
    StrCpy $R1 $R2
    Call RemoveOlder
  ${EndIf}
  StrCpy $R1 $INSTDIR
  Call RemoveOlder

  ; These come first, so that an installation that breaks off can be removed or repeated.
  SetOutPath $INSTDIR
  WriteUninstaller "$INSTDIR\${UNINSTALLER}"
  WriteRegStr HKCU "${KEY}" DisplayName "Dazi"
  WriteRegStr HKCU "${KEY}" DisplayVersion "${VERSION} (${EDITION})"
  WriteRegStr HKCU "${KEY}" DisplayIcon "${WINDOW}"
  WriteRegStr HKCU "${KEY}" InstallLocation $INSTDIR
  WriteRegStr HKCU "${KEY}" UninstallString '"$INSTDIR\${UNINSTALLER}"'
  WriteRegStr HKCU "${KEY}" QuietUninstallString '"$INSTDIR\${UNINSTALLER}" /S'
  WriteRegDWORD HKCU "${KEY}" EstimatedSize ${KILOBYTES}
  WriteRegDWORD HKCU "${KEY}" NoModify 1
  WriteRegDWORD HKCU "${KEY}" NoRepair 1

  !insertmacro UNPACK
  !insertmacro EACH_PART `!insertmacro RunPart "/NCRC /D=$INSTDIR" "$(PartFailed)"`

  CreateShortcut "$SMPROGRAMS\Dazi.lnk" "${WINDOW}"
  ${If} $R2 == ""
  ${OrIf} ${FileExists} "$DESKTOP\Dazi.lnk" ; An upgrade does not bring back one that was deleted.
    CreateShortcut "$DESKTOP\Dazi.lnk" "${WINDOW}"
  ${EndIf}
SectionEnd

; It deletes by name, so the user's data and anything that they put in the folder stay.
Section Uninstall
  !insertmacro WaitForDazi $INSTDIR
  SetOutPath $TEMP
  !insertmacro EACH_FILE Delete
  !insertmacro EACH_FOLDER RMDir

  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/UPGRADE" $0
  ${If} ${Errors}
    Delete "$SMPROGRAMS\Dazi.lnk"
    Delete "$DESKTOP\Dazi.lnk"
    DeleteRegKey HKCU "${KEY}"
    Delete "$INSTDIR\${UNINSTALLER}"
    RMDir $INSTDIR
  ${EndIf}
SectionEnd
