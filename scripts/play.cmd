@echo off
rem Install what the game needs and start it, on Windows. Arguments go to tetris-client.
setlocal
set "found="
if defined PYTHON call :try "%PYTHON%"
if not defined found call :try py
if not defined found call :try python
if not defined found goto missing
"%found%" "%~dp0prepare_windows.py"
if errorlevel 1 exit /b 1
"%~dp0..\.venv-windows\Scripts\tetris-client.exe" %*
exit /b %errorlevel%

:try
rem That module came with Python 3.11.
"%~1" -c "import tomllib" 2>nul
if not errorlevel 1 set "found=%~1"
exit /b 0

:missing
echo Twinwell needs Python 3.11 or newer. Install it, or name it: set PYTHON=C:\path\python.exe 1>&2
exit /b 1
