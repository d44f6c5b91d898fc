; One more part of a large installer. setup.nsi runs it with /BUILD=, first with /CHECK and then without.
!include common.nsh

Name "Dazi"
SilentInstall silent

Function .onInit
  ${GetParameters} $0
  ${GetOptions} $0 "/BUILD=" $1
  ${If} $1 != "${BUILD}"
    Abort
  ${EndIf}
FunctionEnd

Section
  ClearErrors
  ${GetOptions} $0 "/CHECK" $1
  ${If} ${Errors}
    !insertmacro UNPACK
  ${EndIf}
SectionEnd
