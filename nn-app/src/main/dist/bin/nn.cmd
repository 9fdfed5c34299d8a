@echo off
rem Runs Backprop. NN_JAVA_OPTS adds JVM options, such as -Xmx16g. JAVA_HOME chooses the JDK.
setlocal
set "NN_JAVA=java"
if defined JAVA_HOME set "NN_JAVA=%JAVA_HOME%\bin\java"
"%NN_JAVA%" "@%~dp0..\jvm.options" %NN_JAVA_OPTS% -jar "%~dp0..\nn.jar" %*
exit /b %ERRORLEVEL%
