{ Dos: interrupts, the clock, folders and other programs. A routine that can fail leaves DOS's code in DosError. }

unit Dos;

{$I-,S-}

interface

const
  { The bits of Registers.Flags. }
  FCarry = $0001;
  FParity = $0004;
  FAuxiliary = $0010;
  FZero = $0040;
  FSign = $0080;
  FOverflow = $0800;

  { The modes of a file variable. }
  fmClosed = $D7B0;
  fmInput = $D7B1;
  fmOutput = $D7B2;
  fmInOut = $D7B3;

  { The attributes of a file. }
  ReadOnly = $01;
  Hidden = $02;
  SysFile = $04;
  VolumeID = $08;
  Directory = $10;
  Archive = $20;
  AnyFile = $3F;

type
  ComStr = string[127];
  PathStr = string[79];
  DirStr = string[67];
  NameStr = string[8];
  ExtStr = string[4];

  Registers = record
    case Integer of
      0: (AX, BX, CX, DX, BP, SI, DI, DS, ES, Flags: Word);
      1: (AL, AH, BL, BH, CL, CH, DL, DH: Byte);
  end;

  { What a typed or untyped file variable holds. }
  FileRec = record
    Handle, Mode, RecSize: Word;
    Private: array[1..26] of Byte;
    UserData: array[1..16] of Byte;
    Name: array[0..79] of Char;
  end;

  { What a text file variable holds. }
  TextBuf = array[0..127] of Char;
  TextRec = record
    Handle, Mode, BufSize, Private, BufPos, BufEnd: Word;
    BufPtr: ^TextBuf;
    OpenFunc, InOutFunc, FlushFunc, CloseFunc: Pointer;
    UserData: array[1..16] of Byte;
    Name: array[0..79] of Char;
    Buffer: TextBuf;
  end;

  SearchRec = record
    Fill: array[1..21] of Byte;
    Attr: Byte;
    Time, Size: Longint;
    Name: string[12];
  end;

  DateTime = record
    Year, Month, Day, Hour, Min, Sec: Word;
  end;

var
  DosError: Integer;

procedure Intr(IntNo: Byte; var Regs: Registers);
procedure MsDos(var Regs: Registers);
procedure GetIntVec(IntNo: Byte; var Vector: Pointer);
procedure SetIntVec(IntNo: Byte; Vector: Pointer);
procedure SwapVectors;

function DosVersion: Word;
procedure GetDate(var Year, Month, Day, DayOfWeek: Word);
procedure SetDate(Year, Month, Day: Word);
procedure GetTime(var Hour, Minute, Second, Sec100: Word);
procedure SetTime(Hour, Minute, Second, Sec100: Word);
procedure GetCBreak(var Break: Boolean);
procedure SetCBreak(Break: Boolean);
procedure GetVerify(var Verify: Boolean);
procedure SetVerify(Verify: Boolean);

function DiskFree(Drive: Byte): Longint;
function DiskSize(Drive: Byte): Longint;
procedure GetFAttr(var F; var Attr: Word);
procedure SetFAttr(var F; Attr: Word);
procedure GetFTime(var F; var Time: Longint);
procedure SetFTime(var F; Time: Longint);
procedure UnpackTime(Time: Longint; var T: DateTime);
procedure PackTime(var T: DateTime; var Time: Longint);
procedure FindFirst(Path: PathStr; Attr: Word; var F: SearchRec);
procedure FindNext(var F: SearchRec);
function FSearch(Path: PathStr; DirList: string): PathStr;
function FExpand(Path: PathStr): PathStr;
procedure FSplit(Path: PathStr; var Dir: DirStr; var Name: NameStr; var Ext: ExtStr);

function EnvCount: Integer;
function EnvStr(Index: Integer): string;
function GetEnv(EnvVar: string): string;
procedure Exec(Path: PathStr; ComLine: ComStr);
function DosExitCode: Word;
procedure Keep(ExitCode: Word);

implementation

{$I dos/interrupts.inc}
{$I dos/settings.inc}
{$I dos/disk.inc}
{$I dos/paths.inc}
{$I dos/programs.inc}

end.
