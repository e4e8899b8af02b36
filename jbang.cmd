@echo off
rem Runs JBang on Windows: the installed one, or else a copy that is fetched once. JBang fetches a JDK 25 if it needs one.
setlocal
set "VERSION=0.132.1"
set "ZIP_SHA256=93baab61cd5805f4fc9496527b2842af9ae45a5281e67b50d185ca76ec4fe85c"
set "RELEASE=https://github.com/jbangdev/jbang/releases/download/v%VERSION%/jbang-%VERSION%.zip"
if not defined JBANG_DIR set "JBANG_DIR=%USERPROFILE%\.jbang"
set "STORE=%JBANG_DIR%\repro"

set "JBANG=%STORE%\jbang-%VERSION%\bin\jbang.cmd"
for %%P in (jbang.cmd) do set "INSTALLED=%%~$PATH:P"
if defined INSTALLED if /i not "%INSTALLED%"=="%~f0" set "JBANG=%INSTALLED%"
if exist "%JBANG%" goto run

echo Fetching JBang %VERSION%, once 1>&2
rem Windows PowerShell cannot load its own modules if it inherits the module path of PowerShell 7.
set "PSModulePath="
powershell -NoProfile -Command "$ErrorActionPreference = 'Stop'; $ProgressPreference = 'SilentlyContinue'; $zip = Join-Path $env:TEMP ('jbang-' + $PID + '.zip'); Invoke-WebRequest -UseBasicParsing $env:RELEASE -OutFile $zip; if ((Get-FileHash $zip).Hash -ne $env:ZIP_SHA256) { throw 'The download failed its checksum.' }; Expand-Archive -Force $zip $env:STORE; Remove-Item $zip" 1>&2
if exist "%JBANG%" goto run
echo jbang: could not fetch JBang. Install it from jbang.dev and try again. 1>&2
exit /b 2

:run
rem Without call, control passes to JBang for good and the arguments are not expanded twice.
"%JBANG%" %*
