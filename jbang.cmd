@echo off
rem Runs JBang on a bare Windows machine: finds a JDK 25 and JBang, and fetches what is missing.
setlocal
set "VERSION=0.132.1"
set "ZIP_SHA256=93baab61cd5805f4fc9496527b2842af9ae45a5281e67b50d185ca76ec4fe85c"
if not defined JBANG_DIR set "JBANG_DIR=%USERPROFILE%\.jbang"
set "STORE=%JBANG_DIR%\repro"
set "OWN=%STORE%\jbang-%VERSION%\bin\jbang.cmd"

rem JBang does not look for installed JDKs, so name one in JAVA_HOME. With none, JBang fetches its own.
findstr /b /c:"JAVA_VERSION=\"25" "%JAVA_HOME%\release" >nul 2>&1 && goto find_jbang
for /d %%J in ("%ProgramFiles%\Eclipse Adoptium\jdk-25*" "%ProgramFiles%\Java\jdk-25*" "%ProgramFiles%\Microsoft\jdk-25*" "%USERPROFILE%\.jdks\*-25*") do (
  if exist "%%~J\bin\javac.exe" set "JAVA_HOME=%%~J"
)

:find_jbang
set "JBANG=%OWN%"
for /f "delims=" %%P in ('where $PATH:jbang.cmd 2^>nul') do if /i not "%%~fP"=="%~f0" set "JBANG=%%~fP"
if exist "%JBANG%" goto run

echo Fetching JBang %VERSION% ^(once^) 1>&2
set "RELEASE=https://github.com/jbangdev/jbang/releases/download/v%VERSION%/jbang-%VERSION%.zip"
powershell -NoProfile -Command "$ErrorActionPreference = 'Stop'; $ProgressPreference = 'SilentlyContinue'; $zip = Join-Path $env:TEMP ('jbang-' + $PID + '.zip'); Invoke-WebRequest -UseBasicParsing $env:RELEASE -OutFile $zip; if ((Get-FileHash $zip).Hash -ne $env:ZIP_SHA256) { throw 'checksum' }; Expand-Archive -Force $zip $env:STORE; Remove-Item $zip" 1>&2
if not exist "%JBANG%" (
  echo jbang: could not fetch JBang. Install it ^(jbang.dev^) and try again. 1>&2
  exit /b 2
)

:run
rem Without "call", control passes to JBang for good and the arguments are not expanded twice.
"%JBANG%" %*
