; Windows' own language chooses between these. The Chinese was written by a model.
!insertmacro MUI_LANGUAGE English
!insertmacro MUI_LANGUAGE SimpChinese

!macro Text NAME ENGLISH CHINESE
  LangString ${NAME} ${LANG_ENGLISH} "${ENGLISH}"
  LangString ${NAME} ${LANG_SIMPCHINESE} "${CHINESE}"
!macroend

!insertmacro Text Welcome \
  "Dazi is a companion for live streams. It is installed for you alone, and needs no administrator.$\n$\nAn older Dazi is replaced. Your settings, personas and memory stay.$\n$\nDazi's own code is under the MIT licence. It comes with Piper and eSpeak NG, so the program as a whole is under GPL-3.0. NOTICES.txt, in Dazi's folder, has every licence." \
  "Dazi（搭子）是你的直播搭档。它只为当前用户安装，不需要管理员权限。$\n$\n旧版 Dazi 会被替换，你的设置、人设和记忆都会保留。$\n$\nDazi 自身的代码采用 MIT 许可证，由于随附 Piper 和 eSpeak NG，整个程序采用 GPL-3.0。全部许可证见安装文件夹中的 NOTICES.txt。"
!insertmacro Text DataStays \
  "Dazi will be removed. Your settings, personas, memory and downloaded models stay in $LOCALAPPDATA\dazi." \
  "即将卸载 Dazi。你的设置、人设、记忆和已下载的模型会保留在 $LOCALAPPDATA\dazi。"
!insertmacro Text NeedsNewerWindows \
  "Dazi needs 64-bit Windows 10, version 1903, or newer." \
  "Dazi 需要 64 位的 Windows 10（1903 版）或更新的系统。"
!insertmacro Text IsRunning \
  "Dazi is running. Quit it, and then try again." \
  "Dazi 正在运行。请先退出，然后重试。"
!insertmacro Text IsTaken \
  "$R0 is there already, and is not Dazi's. Choose another folder." \
  "$R0 已存在，且不属于 Dazi。请换一个文件夹。"
!insertmacro Text OlderStays \
  "The older Dazi in $R1 could not be removed. Restart Windows, and then try again." \
  "无法移除 $R1 中的旧版 Dazi。请重启 Windows，然后重试。"
!insertmacro Text PartIsMissing \
  "$R0 is missing, damaged or from another version. Download it into the same folder as this installer." \
  "$R0 缺失、已损坏或版本不符。请把它下载到本安装程序所在的文件夹。"
!insertmacro Text PartFailed \
  "$R0 could not be unpacked. Make room on the disk, and then install again." \
  "无法解压 $R0。请腾出磁盘空间，然后重新安装。"
