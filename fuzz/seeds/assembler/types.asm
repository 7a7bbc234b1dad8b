point struc
x dw 1
y db 'ab'
point ends
flags record hi:3=1, lo:5
twice macro a:req, b:=<2>
  local l
l: rept b
   ifidni <a>, <ax>
    inc a
   else
    exitm
   endif
  endm
endm
name1 textequ <bx>
n sizestr name1
dg group data
data segment word public 'DATA'
p point 2 dup (<3, 'c'>), {}
f flags <2, 3>
r dt 1.5e3, 12
q dd start, -2.0
data ends
code segment
assume cs:code, ds:dg
start: twice ax
  irpc c, 123
   mov al, '&c'
  endm
  mov ax, [name1].point.x + (mask hi) shr n
  fadd st, st(1)
  lods byte ptr es:[si]
@@: loop @b
  jmp far ptr start
code ends
end start
